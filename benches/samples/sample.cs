using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Ferry.Model;
using static Ferry.Model.Fares;

namespace Ferry.Booking
{
    public record Ticket(Guid Id, Crossing Crossing, decimal Price);

    public interface ITicketStore
    {
        Task SaveAsync(Ticket ticket, CancellationToken token = default);

        IReadOnlyList<Ticket> For(Crossing crossing);
    }

    /// <summary>Sells places on crossings until the deck is full.</summary>
    public sealed partial class BookingOffice : IDisposable
    {
        private const double SpareMetres = 2.5;

        private readonly ITicketStore _store;
        private readonly Dictionary<string, Crossing> _crossings = new();
        private readonly SemaphoreSlim _gate = new SemaphoreSlim(1);

        public BookingOffice(ITicketStore store, IEnumerable<Crossing> crossings)
        {
            _store = store ?? throw new ArgumentNullException(nameof(store));
            foreach (var crossing in crossings)
            {
                _crossings[crossing.Code] = crossing;
            }
        }

        public event EventHandler<Ticket>? Sold;

        public Currency Currency { get; init; } = Currency.Euro;

        [Audited("booking")]
        public async Task<Ticket> BookAsync(string code, Vehicle vehicle, CancellationToken token)
        {
            if (!_crossings.TryGetValue(code, out var crossing))
            {
                throw new BookingException($"No crossing {code} from {Port.Home.Name}");
            }

            await _gate.WaitAsync(token).ConfigureAwait(false);
            try
            {
                // The deck is checked under the lock, or two sales could take the last place.
                if (FreeMetres(crossing) < vehicle.Length + SpareMetres)
                {
                    throw new BookingException("The deck is full") { Crossing = crossing };
                }

                var ticket = new Ticket(Guid.NewGuid(), crossing, PriceOf(vehicle));
                await _store.SaveAsync(ticket, token);
                Sold?.Invoke(this, ticket);
                return ticket;
            }
            finally
            {
                _gate.Release();
            }
        }

        public IEnumerable<Crossing> Available(DateTime day) =>
            _crossings.Values
                .Where(crossing => crossing.Departs.Date == day.Date && FreeMetres(crossing) > SpareMetres)
                .OrderBy(crossing => crossing.Departs);

        private double FreeMetres(Crossing crossing)
        {
#if OVERBOOK
            var deck = crossing.Ship.DeckMetres * 1.05;
#else
            var deck = crossing.Ship.DeckMetres;
#endif
            return deck - _store.For(crossing).Count * AverageLength;
        }

        private static decimal PriceOf(Vehicle vehicle) => vehicle switch
        {
            Bicycle => BaseFare / 4,
            Lorry { Axles: > 3 } lorry => BaseFare * lorry.Axles,
            Car car when car.HasTrailer => BaseFare * 2,
            _ => BaseFare,
        };

        public void Dispose()
        {
            _gate.Dispose();
        }
    }
}
